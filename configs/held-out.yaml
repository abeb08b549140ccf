# The bundled recipe on a short schedule, with ten relations held out of training.
# Settings are chosen on these relations, so that val_wiki stays unseen.
extends: bundled.yaml
data:
  hold_out: [P102, P1408, P178, P1877, P27, P276, P551, P57, P58, P750]
validation: {instances: 100}
steps: 120
checkpoint_every: 120
