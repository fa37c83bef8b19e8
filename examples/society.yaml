# Run it:                 throng run society.yaml
# With a language model:  throng run society.yaml --model ollama/qwen3:8b --set population.size=40 --set replicates=1
# Each arm cuts one link between two worlds, to show what that link carries.
name: society
about: The same residents commute, earn, post and fall ill for two months. Some lose their jobs, some get a car, and flu arrives in the second month.
replicates: 5
steps: 1440
step_length: 1h
record: metrics # all would keep every trip, post and payslip

population: {builtin: us-adults, size: 400}
network: {generate: small-world, k: 6} # friends in town, and follows on the platform

worlds:
  twitter: {activation: 0.02}
  economy: {}
  city: {}
  epidemic: {initial: 0, transmission: 0.1}

timeline:
  - {at: 2d, agents: economy.has_job == 1, sample: 0.05, do: dismiss}
  - {at: 2d, agents: economy.has_car == 0, do: buy_car} # those who can raise the money do
  - {at: 30d, sample: 10, do: infect}

arms:
  coupled: {}
  pay_without_work: {worlds.city.economy.jobs: false}
  free_outings: {worlds.city.economy.spending: false}
  fixed_cars: {worlds.city.economy.cars: false}
  no_rent: {worlds.city.economy.rent: false}
  no_stories: {worlds.twitter.stories: 0}
  always_online: {worlds.twitter.when_free: false}

outcomes:
  - economy.gdp
  - economy.consumption
  - city.vehicle_km
  - {metric: epidemic.staying_home, from: 720, to: 1439}
  - epidemic.attack_rate
  - twitter.posts
