- id: paddleport
  name: paddleport
  description: Convert the staged files from torch to Paddle, in place.
  entry: paddleport convert --in-place
  language: python
  types_or: [python, pyi, jupyter]
  exclude: (^|/)paddleport_(rt/|rt\.py$|helpers\.py$)
  require_serial: true
- id: paddleport-check
  name: paddleport-check
  description: Fail on a use of torch that cannot be converted, or on a mark left over.
  entry: paddleport check
  language: python
  types_or: [python, pyi, jupyter]
  exclude: (^|/)paddleport_(rt/|rt\.py$|helpers\.py$)
  require_serial: true
