# HCRP as in the comparison, from the encoder that mtb.yaml trains.
extends: ../comparison/hcrp.yaml
start: pretraining-mtb
experiment:
  title: MTB, then HCRP
  published: null
short:
  start: pretraining-mtb-short
