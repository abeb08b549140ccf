# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: simple-fsre}
experiment:
  title: SimpleFSRE
  published:
    val_wiki: {whole: [91.29, 94.05, 86.09, 89.68]}
