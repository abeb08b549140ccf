# LPD as in the comparison, from the encoder that cp.yaml trains.
extends: ../comparison/lpd.yaml
start: pretraining-cp
experiment:
  title: CP, then LPD
  published:
    val_wiki: {whole: [93.51, 94.33, 87.77, 89.19]}
short:
  start: pretraining-cp-short
