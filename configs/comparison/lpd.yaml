# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: lpd}
experiment:
  title: LPD
  published:
    val_wiki: {whole: [88.84, 90.65, 79.61, 82.15]}
