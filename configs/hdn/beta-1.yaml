# Figure 5.
extends: hdn.yaml
method: {beta: 1}
separation: false
experiment:
  title: β = 1
  plots: [beta]
  published: null
