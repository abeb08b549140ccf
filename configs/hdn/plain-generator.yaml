# The generator as a plain MLP, with no residual connection.
extends: hdn.yaml
method: {generator: plain}
separation: false
experiment:
  title: With a plain MLP as generator
  plots: []
  published: null
