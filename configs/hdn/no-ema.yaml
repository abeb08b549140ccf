# Table 3, line 5.
extends: hdn.yaml
method: {average_rate: 1}
separation: false
experiment:
  title: Without the moving average
  plots: []
  published:
    val_wiki: {whole: [92.76, null, 86.66, null]}
