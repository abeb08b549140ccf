# Figure 2 and Table 4: the same network without feature attention.
extends: proto-attention.yaml
method: {feature_attention: false}
experiment:
  title: Proto
  published:
    val_pubmed:
      whole: [40.16, 52.62, 58.69, 28.39, 39.38, 44.98]
    val_pubmed, tuned on the support set: null
