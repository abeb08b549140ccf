# Tables 1, 5 and 6, and Figure 5. The test relations are those of Table 1. The paper does not
# name its ten validation relations; these were drawn at random.
extends: ../ensemble-common.yaml
data:
  exclude: &test [P101, P102, P176, P2094, P25, P413, P4552, P674, P706, P921]
  hold_out: [P123, P1344, P177, P206, P306, P3373, P403, P410, P463, P710]
experiment:
  title: Ensemble
  plots: [relations]
  tests:
    the paper's split:
      files: [fewrel/train_wiki.json, fewrel/val_wiki.json]
      relations: *test
      settings: [[5, 1], [5, 5], [5, 10], [10, 1], [10, 5], [10, 10]]
      variants: [whole, euclidean, cosine, vote,
        cnn+euclidean, inception+euclidean, gru+euclidean, transformer+euclidean,
        cnn+cosine, inception+cosine, gru+cosine, transformer+cosine]
  published:
    the paper's split:
      whole: [81.35, 92.90, 94.32, 71.29, 87.30, 89.46]
      euclidean: [79.70, 92.55, 94.10, 69.19, 86.61, 89.02]
      cosine: [81.40, 92.56, 93.98, 71.22, 86.72, 88.90]
      cnn+euclidean: [74.31, 90.02, 92.32, 62.03, 82.35, 85.88]
      cnn+cosine: [74.63, 89.08, 91.16, 61.63, 80.90, 84.08]
      inception+euclidean: [75.20, 90.50, 92.70, 62.98, 83.01, 86.53]
      inception+cosine: [77.34, 90.54, 92.51, 65.70, 83.40, 86.45]
      gru+euclidean: [74.12, 89.83, 92.01, 62.42, 82.56, 85.83]
      gru+cosine: [76.69, 90.09, 91.98, 65.44, 82.82, 85.62]
      transformer+euclidean: [75.29, 90.13, 92.14, 63.73, 82.79, 85.73]
      transformer+cosine: [75.80, 89.71, 91.60, 64.08, 82.35, 85.20]
short:
  steps: 1500
  checkpoint_every: 250
  experiment:
    tests:
      the paper's split: {episodes: 1000}
