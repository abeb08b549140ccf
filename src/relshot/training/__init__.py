"""The one trainer, with its configs, batches, checkpoints and export."""
