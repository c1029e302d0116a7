# All built-in editors and the scikit-image example, on generated cases:
#   segsim run simulations/ranking/suite.yaml
# rank.ts runs it on folders of real cases, and prints the tables of docs/built-in-editors.md.
version: 1
cases:
  - generate: { shape: lesion, small: true }
  - generate: { shape: vessel, small: true }
  - generate: { shape: organ, small: true }
editors:
  - slice-only
  - variational
  - propagate
  - interpolate
  - random-walker
  - exec:python3 -m segsim_watershed
users:
  # random-walker takes no sketch, so the experts draw a lasso for it.
  - { name: volume, base: volume, gesture: [sketch, lasso] }
  - { name: distance, base: distance, gesture: [sketch, lasso] }
  - human
steps: 5
