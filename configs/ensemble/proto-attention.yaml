# Figure 2 and Table 4: one CNN prototypical network, with feature attention.
extends: cross-domain.yaml
method: {networks: [cnn], metrics: [euclidean], entropy_weight: 0}
experiment:
  title: Proto with feature attention
  plots: [convergence]
  tests:
    val_pubmed: {variants: [whole]}
    val_pubmed, tuned on the support set: {variants: [tuned]}
  published:
    val_pubmed:
      whole: [41.55, 55.87, 62.28, 29.68, 42.34, 48.63]
    val_pubmed, tuned on the support set:
      tuned: [58.55, 66.28, 48.01, 56.05]
short:
  checkpoint_every: 50
