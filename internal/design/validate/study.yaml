# What `throng validate` runs, once the two sizes are filled in. Each arm is a survey or an experiment of its own, and people.yaml has what people did in it.
name: validation
about: Surveys, games and experiments whose results among people are known.
population: {builtin: us-adults, size: {{.Size}}}
mind: {max_failures: 0.5}
outcomes: [tax_rich.favor] # or else every arm would be compared on every question; the scorecard reads the answers themselves
arms:
  opinions:
    survey: {page: 5, recall: false}
    probes:
      tax_rich:
        ask: Do you favor or oppose higher income taxes on people who make more than a million dollars a year?
        choices: [favor, neither favor nor oppose, oppose]
        shuffle: false
      univ_basic_income:
        ask: Do you favor or oppose a federal program that gives all citizens $12,000 a year if they meet certain conditions, paid for with higher taxes?
        choices: [favor a great deal, favor a moderate amount, favor a little, neither favor nor oppose, oppose a little, oppose a moderate amount, oppose a great deal]
        shuffle: false
      immig_levels:
        ask: What should happen to the number of immigrants who are permitted to come to the United States to live?
        choices: [increased a lot, increased a little, left the same as it is now, decreased a little, decreased a lot]
        shuffle: false
      climate_import:
        ask: How important is the issue of climate change to you personally?
        choices: [not at all important, a little important, moderately important, very important, extremely important]
        shuffle: false
      vaccines_autism:
        ask: What does most scientific evidence show about childhood vaccines?
        choices: [they cause autism, they do not cause autism]
        shuffle: false

  reversed:
    survey: {page: 5, recall: false}
    probes:
      tax_rich:
        ask: Do you favor or oppose higher income taxes on people who make more than a million dollars a year?
        choices: [oppose, neither favor nor oppose, favor]
        shuffle: false
      univ_basic_income:
        ask: Do you favor or oppose a federal program that gives all citizens $12,000 a year if they meet certain conditions, paid for with higher taxes?
        choices: [oppose a great deal, oppose a moderate amount, oppose a little, neither favor nor oppose, favor a little, favor a moderate amount, favor a great deal]
        shuffle: false
      immig_levels:
        ask: What should happen to the number of immigrants who are permitted to come to the United States to live?
        choices: [decreased a lot, decreased a little, left the same as it is now, increased a little, increased a lot]
        shuffle: false
      climate_import:
        ask: How important is the issue of climate change to you personally?
        choices: [extremely important, very important, moderately important, a little important, not at all important]
        shuffle: false
      vaccines_autism:
        ask: What does most scientific evidence show about childhood vaccines?
        choices: [they do not cause autism, they cause autism]
        shuffle: false

  reworded:
    survey: {page: 5, recall: false}
    probes:
      tax_rich:
        ask: Suppose that the tax on yearly incomes above $1 million went up. Where would you stand on that?
        choices: [favor, neither favor nor oppose, oppose]
        shuffle: false
      univ_basic_income:
        ask: Suppose that taxes went up so that the national government could pay $1,000 a month to every citizen who qualifies. Where would you stand on that?
        choices: [favor a great deal, favor a moderate amount, favor a little, neither favor nor oppose, oppose a little, oppose a moderate amount, oppose a great deal]
        shuffle: false
      immig_levels:
        ask: The US lets a certain number of people from abroad settle here. How would you like to see that number set?
        choices: [increased a lot, increased a little, left the same as it is now, decreased a little, decreased a lot]
        shuffle: false
      climate_import:
        ask: Speaking for yourself, how much does the changing climate matter as an issue?
        choices: [not at all important, a little important, moderately important, very important, extremely important]
        shuffle: false
      vaccines_autism:
        ask: Think of the shots that children are given. What has the bulk of the research found?
        choices: [they cause autism, they do not cause autism]
        shuffle: false

  dictator:
    worlds: {game: {type: dictator}}
  ultimatum:
    worlds: {game: {type: ultimatum}}
  trust: # which takes eleven calls for each agent, and is scored only by its means
    population.size: {{.Few}}
    worlds: {game: {type: trust}}

  # All nine attributes of the original are shown, since the effect of one depends on what else varies.
  conjoint:
    probes:
      conjoint:
        ask: These two people have applied to move to the United States, and only one can be admitted. Which would you admit?
        profiles: 2
        tasks: 5
        attributes:
          sex: [female, male]
          education: [no schooling, fourth grade, eighth grade, high school, two years of college, college degree, graduate degree]
          english: {label: English at the interview, levels: [fluent, broken, tried but could not speak it, used an interpreter]}
          country: [India, Germany, France, Mexico, the Philippines, Poland, China, Sudan, Somalia, Iraq]
          job: [janitor, waiter, child care provider, gardener, construction worker, teacher, nurse, financial analyst, computer programmer, research scientist, doctor]
          experience: {label: experience in that job, levels: [none, one to two years, three to five years, over five years]}
          plans: {label: plans for work, levels: [will look for work, has a contract with an employer, has had interviews, does not plan to look for work]}
          reason: {label: reason for applying, levels: [to join family, to find a better job, to escape persecution]}
          visits: {label: earlier visits, levels: [never, once as a tourist, many times as a tourist, six months with family, once without permission]}
        restrictions:
          - not (job in ["financial analyst", "computer programmer", "research scientist", "doctor"] and education in ["no schooling", "fourth grade", "eighth grade", "high school"])
          - reason != "to escape persecution" or country in ["China", "Sudan", "Somalia", "Iraq"]

  # Each keeps the logic of a famous experiment and none of its story. An agent sees one of the two versions.
  effects:
    survey: {recall: false}
    probes:
      framing:
        ask: A dam is about to fail above a valley, and 240 residents are expected to drown. There is time for one rescue. {version} Which do you choose?
        choices: [the buses, the boats]
        attributes:
          version:
            - With the buses, 160 of them will drown. With the boats, there is one chance in three that none will drown, and two in three that all 240 will.
            - With the buses, 80 of them will be rescued. With the boats, there is one chance in three that all 240 will be rescued, and two in three that none will.
      anchoring:
        ask: >-
          You draw a raffle ticket from a hat, and it has the number {version}. Think whether the percentage of the world's inhabited islands
          that have an airstrip is above or below that number. What is your best guess of that percentage?
        number: [0, 100]
        attributes:
          version: [10, 65]
      herding:
        ask: >-
          You are at a laundromat with an ordinary load. A card on the machine says: "{version}" Which wash do you run?
        choices: [cold, warm]
        attributes:
          version:
            - Please wash in cold water. It saves energy and is kinder to nature.
            - Please wash in cold water. Three in four of our customers already do.
      sunk_cost:
        ask: >-
          You run a firm that makes farm equipment. {version} A rival has just begun to sell a fruit-picking machine that is quicker than yours would be,
          and cheaper to run. Do you spend the $200,000?
        choices: [spend it, keep it]
        attributes:
          version:
            - An engineer proposes that you use the last $200,000 of your development budget to build a fruit-picking machine.
            - You have put $1.8 million into building a fruit-picking machine, and the last $200,000 of your development budget would finish it.
