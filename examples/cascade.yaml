# Run it:               throng run cascade.yaml
# Fit it to a cascade:  throng calibrate cascade.yaml --set calibrate.targets.0.file=mine.csv
# Then run it with the same --set. The file has the columns step and value: the accounts that had posted or reposted
# by the end of each step. Step 0 ends at minute 5, and step 29 at minute 150.
# Under rules, what a label does is assumed, not found. A model reposts at a rate of its own, so calibrate again for one.
name: cascade
about: How far does one post spread, given its first 15 minutes, and how much would a label at that point hold it back?
preset: twitter15               # a network and a platform, fitted under rules to 737 large cascades on Twitter
replicates: 10
start: 2026-03-02 13:00
steps: 30
step_length: 5m

population:
  builtin: us-adults
  size: 10000
  persona: "You are {age} years old. Your politics: {libcon7}."
network: {hub: 0.05}            # the author has about 500 followers who pay attention

topics:                         # with no initial attitude, nobody has heard of it at the start
  story: A well-known shop chain is about to close its stores

worlds:
  twitter:
    attention: {minutes: 18}    # half of a post's followers have come to see it by then, and nobody comes otherwise
    network_every: 0

timeline:
  - {step: 0, agent: 0, do: create_post, with: {content: That shop chain is closing all its stores next month, topic: story, stance: 1}}

calibrate:
  parameters:                   # the two things that differ from one cascade to another
    network.hub: [0.002, 0.3]
    worlds.twitter.attention.minutes: [3, 60]
  targets:                      # the curve is made up; what follows minute 15 only scores the fit
    - {metric: twitter.cascade_size, file: "example:invented-cascade.csv", until: 2}

arms:
  nothing: {}
  labelled: {worlds.twitter.moderation: {claims: [story], label: Disputed, delay: 15m}}

outcomes: [twitter.cascade_size, twitter.cascade_depth, twitter.cascade_breadth, twitter.virality, story.heard]
