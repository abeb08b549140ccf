# Published figures: Table 1 of the HDN paper.
extends: ../comparison-common.yaml
method: {name: hcrp}
experiment:
  title: HCRP
  published:
    val_wiki: {whole: [90.9, 93.22, 84.11, 87.79]}
short:
  method: {head_rate: 4.0e-4}
