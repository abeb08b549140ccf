# Figure 5.
extends: hdn.yaml
method: {beta: 0.01}
separation: false
experiment:
  title: β = 0.01
  plots: [beta]
  published: null
