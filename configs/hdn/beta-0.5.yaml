# Figure 5.
extends: hdn.yaml
method: {beta: 0.5}
separation: false
experiment:
  title: β = 0.5
  plots: [beta]
  published: null
