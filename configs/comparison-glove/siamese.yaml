# Published figures: Table 5 of the ensemble paper.
extends: ../comparison-glove-common.yaml
method: {name: siamese}
experiment:
  title: Siamese
  published:
    val_wiki: {whole: [75.76, 85.8, 64.58, 77.42]}
