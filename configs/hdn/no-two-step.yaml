# Table 3, line 2.
extends: hdn.yaml
method: {two_step: false}
separation: false
experiment:
  title: Without two-step training
  plots: []
  published:
    val_wiki: {whole: [91.53, null, 85.36, null]}
