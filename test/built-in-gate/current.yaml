# segsim's gate on its own editors. After a change that is meant, renew the baseline with: npm run gate:update
# The baselines of sketches.yaml and clicks.yaml were made by the first release, and are never renewed.
cases:
  - generate: { shape: lesion, seed: 4, small: true }
  - generate: { shape: vessel, seed: 2, small: true }
  - generate: { shape: organ, seed: 2, small: true }
editors: [variational, propagate, interpolate, random-walker]
users:
  - { name: expert, gesture: [sketch, click, scribble, lasso, box3d] }
steps: 5
