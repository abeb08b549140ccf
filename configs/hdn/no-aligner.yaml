# Table 3, line 4, and the start of Figure 5.
extends: hdn.yaml
method: {beta: 0}
separation: false
experiment:
  title: Without the aligner (β = 0)
  plots: [beta]
  published:
    val_wiki: {whole: [92.48, null, 86.42, null]}
