# Published figures: Table 5 of the ensemble paper.
extends: ../comparison-glove-common.yaml
method: {name: ensemble}
experiment:
  title: Ensemble
  published:
    val_wiki: {whole: [81.35, 92.9, 71.29, 87.3]}
