# The short recipe, without the loss that is shaped like the job.
extends: held-out.yaml
method: {job_weight: 0}
