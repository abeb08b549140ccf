# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: proto}
experiment:
  title: Proto-BERT
  published:
    val_wiki: {whole: [82.92, 91.32, 73.24, 83.68]}
