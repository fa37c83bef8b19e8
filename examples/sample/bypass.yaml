# The study behind the dashboard's built-in results. To record them again:
#   scripts/import-model.sh 1.7B && throng run bypass.yaml && gzip -9n bypass.throng
name: bypass
about: Ten neighbours argue online about a road that would take lorries out of their town, and through its woods.
start: 2026-03-02 17:00
steps: 5
step_length: 1h

population:
  builtin: us-adults
  size: 10
  generate: true
  add: [{name: The Courier, role: news, persona: "You run the account of The Courier, the town's newspaper."}]

network: {generate: small-world, k: 4}

topics:
  bypass: {statement: The town should build the bypass, initial: 'clamp(normal(0, 0.5), -1, 1)'}

mind: {model: ollama/smollm2:1.7b, concurrency: 1, timeout: 15m}

worlds:
  twitter:
    activation: 0.6
    feed_size: 3
    bias: {create_post: 0.3, create_comment: 0.4, like_post: 0.2}
    roles: {news: {actions: [do_nothing]}}

timeline:
  - {step: 0, agent: The Courier, do: create_post, with: {content: The council votes on Friday on a bypass. It would take 900 lorries a day off Main Street and cut through Alder Woods.}}
  - {step: 2, agent: The Courier, do: create_post, with: {content: A leaked report says that the bypass would raise the town's property tax by 6%.}}

probes:
  vote: {ask: Should the town build the bypass?, choices: [yes, unsure, no], topic: bypass, steps: [0], where: role == ''}

outcomes: [vote.yes, bypass.mean, twitter.replies]
