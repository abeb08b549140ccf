# LPD as in the comparison, from the encoder that mtb.yaml trains.
extends: ../comparison/lpd.yaml
start: pretraining-mtb
experiment:
  title: MTB, then LPD
  published: null
short:
  start: pretraining-mtb-short
