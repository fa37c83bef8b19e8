# Run it:        throng run billion.yaml      (it needs 6 GiB of memory, and no key)
# A smaller one: throng run billion.yaml --set population.size=1e7
# The built-in surrogate was distilled from a very small model, so it shows the method and not how people behave.
# For your own:  throng distill billion.yaml --model openai/gpt-6-luna --out my.surrogate
#                throng run billion.yaml --set mind.surrogate=my.surrogate
# That the influencers keep their stances, and who speaks to whom, is assumed, not found.
name: billion
about: A billion people hear from the best-connected fifth of them, half of whom agree and half of whom are neutral.
steps: 100
record: metrics

population:
  builtin: us-adults
  size: 1e9
  persona: "You are {age} years old. Your education: {educ_5cat}. Your household income: {hh_income}. Your politics: {libcon7}."
network: {generate: barabasi-albert, m: 3}

mind:
  surrogate: example:billion.surrogate   # throng distill opinion --model ollama/smollm2:135m --samples 600 --held-out 300

worlds:
  opinion:
    topic: Automation by AI will cause mass unemployment
    influencers: 0.2
    activation: 0.01
    seeding: agree

outcomes:
  - opinion.agree
  - opinion.neutral
  - opinion.disagree
  - opinion.interactions
  - {metric: opinion.persuasion, by: educ_5cat}
  - {metric: opinion.resistance, by: educ_5cat}
