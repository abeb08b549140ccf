# No entity descriptions are given, so each entity is described by its name. The published figures
# are for the hidden test set alone: 84.76, 92.38, 74.32 and 85.92.
extends: ../comparison-common.yaml
method: {name: td-proto}
experiment:
  title: TD-Proto
short:
  method: {head_rate: 4.0e-4}
