# A study that fills as many kinds of table as it can. format1.throng.zst holds it as it once stood.
name: everything
about: Each arm lives in other worlds.
replicates: 2
start: 2026-03-02 07:00
steps: 6
step_length: 2h
population: {builtin: us-adults, size: 12, generate: true}
network: {generate: small-world, k: 4}
topics: {dam: The town should build the dam}
treatments: {leaflet: {levels: [none, given]}}
probes: {vote: {ask: Should it be built?, choices: [agree, disagree], topic: dam}}
arms:
  online:
    mind.model: compatible/fake
    memory: {reflect_every: 8h}
    worlds:
      twitter: {activation: 0.3, actions: [create_post, like_post, repost, follow, send_message], moderation: {keywords: [poisoned]}, bots: {farm: {accounts: agent == 11, posts: [Build it], rate: 1}}}
      reddit: {activation: 0.2}
    timeline:
      - {step: 0, world: twitter, agent: 0, do: create_post, with: {content: 'The café''s water is "poisoned"', image: "example:bridge.png"}}
      - {step: 0, world: twitter, agent: 1, do: send_message, with: {recipient_id: 2, message: Have you heard?}}
  town:
    steps: 18
    step_length: 1h
    worlds: {economy: {}, city: {}, epidemic: {initial: 3, transmission: 0.9}, twitter: {activation: 0.3}}
  years:
    steps: 25
    step_length: 1mo
    worlds: {economy: {}}
  scene:
    psyche: {goals: {person: {content: Get the dam built, topic: dam, stance: 1}}, secrets: {fund: {content: The fund is empty}}}
    components: {self: What kind of person am I?}
    worlds:
      scene: {setting: A market., places: {square: the stalls, quay: the boats}, quantities: {coins: 20}, rules: {talk: {attempt: I argue., topic: dam}}}
      game: {type: trust}
      opinion: {topic: Dams are good, activation: 0.5}
    timeline: [{step: 0, sample: 3, do: confide, with: {secret: fund}}]
outcomes: [vote.agree]
