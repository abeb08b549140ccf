# The ensemble paper gives no in-domain figures for it.
extends: ../comparison-glove-common.yaml
method: {name: proto-attention}
experiment:
  title: Proto_atten
