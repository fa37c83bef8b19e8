name: cascade
about: How far does one post spread, and how much would a label after 15 minutes hold it back?
replicates: 10
start: 2026-03-02 13:00
steps: 30
step_length: 5m

population:
  builtin: us-adults
  size: 10000
  persona: "You are {age} years old. Your politics: {libcon7}."
network: {generate: audiences, hub: 0.05}

topics:                         # with no initial attitude, nobody has heard of it at the start
  story: A well-known shop chain is about to close its stores

worlds:
  twitter:
    attention: {minutes: 18}
    activation: 0
    feed: chronological
    actions: [repost]
    network_every: 0

timeline:
  - {step: 0, agent: 0, do: create_post, with: {content: That shop chain is closing all its stores next month}}

arms:
  nothing: {}
  labelled: {worlds.twitter.moderation: {claims: [story], label: Disputed, delay: 15m}}

outcomes: [twitter.cascade_size, twitter.cascade_depth, twitter.cascade_breadth, twitter.virality, story.heard]
