# What people did in the surveys and experiments of study.yaml. These are published or aggregate figures, and nobody's own answers.
sources:
  opinions: &anes >-
    American National Election Studies, 2020 Time Series Study, as packaged in RCPA3 (CC0), with its post-election weights. The choices follow its
    codebook. The questions are paraphrased, and were not checked against its questionnaire.
  gaps: *anes
  games: >-
    Dictator and ultimatum games: first rounds in the data of Mei, Xie, Yuan and Jackson 2024 (MIT), whose players were not a sample of US adults.
    Trust game: means from the meta-analysis of Johnson and Mislin 2011, taken second-hand.
  conjoint: >-
    Hainmueller, Hopkins and Yamamoto 2014, on 1,396 US adults. The paper only draws these effects. The numbers agree with its data, as packaged in cjoint.
  effects: >-
    Framing: Tversky and Kahneman 1981 (72% against 22%). Anchoring: Tversky and Kahneman 1974 (medians of 45 against 25).
    Herding: Goldstein, Cialdini and Griskevicius 2008 (44% against 35%). Sunk cost: Arkes and Blumer 1985 (85% against 17%).
    All four are taken second-hand. The stories are new and no person has been given them, so the sign of an effect is firmer than its size.

groups:
  Democrats: partyid7 <= 3
  Republicans: partyid7 >= 5
  under 40: age < 40
  60 or over: age >= 60
  no degree: educ_5cat <= 3
  a degree: educ_5cat >= 4

gaps:
  - {name: party, title: Republicans less Democrats, from: Democrats, to: Republicans}
  - {name: age, title: 60 or over less under 40, from: under 40, to: 60 or over}
  - {name: education, title: A degree less none, from: no degree, to: a degree}

# Shares are in the order of the choices in the arm opinions.
items:
  - name: tax_rich
    title: Taxing millionaires
    shares:
      everyone: [0.624, 0.207, 0.169]
      Democrats: [0.828, 0.102, 0.071]
      Republicans: [0.418, 0.297, 0.285]
      under 40: [0.616, 0.207, 0.177]
      60 or over: [0.654, 0.194, 0.152]
      no degree: [0.602, 0.232, 0.166]
      a degree: [0.671, 0.159, 0.170]
  - name: univ_basic_income
    title: A basic income
    shares:
      everyone: [0.121, 0.108, 0.037, 0.272, 0.033, 0.106, 0.322]
      Democrats: [0.197, 0.177, 0.056, 0.323, 0.035, 0.088, 0.124]
      Republicans: [0.048, 0.037, 0.020, 0.183, 0.027, 0.118, 0.567]
      under 40: [0.157, 0.145, 0.066, 0.307, 0.041, 0.085, 0.199]
      60 or over: [0.089, 0.073, 0.018, 0.267, 0.019, 0.108, 0.426]
      no degree: [0.131, 0.110, 0.035, 0.286, 0.033, 0.098, 0.307]
      a degree: [0.105, 0.106, 0.042, 0.248, 0.034, 0.119, 0.345]
  - name: immig_levels
    title: Immigration
    shares:
      everyone: [0.107, 0.184, 0.426, 0.153, 0.131]
      Democrats: [0.188, 0.269, 0.397, 0.093, 0.052]
      Republicans: [0.029, 0.090, 0.442, 0.224, 0.215]
      under 40: [0.161, 0.224, 0.392, 0.127, 0.096]
      60 or over: [0.081, 0.172, 0.434, 0.171, 0.143]
      no degree: [0.083, 0.147, 0.440, 0.174, 0.156]
      a degree: [0.147, 0.250, 0.405, 0.113, 0.085]
  - name: climate_import
    title: Climate change
    shares:
      everyone: [0.126, 0.166, 0.247, 0.207, 0.254]
      Democrats: [0.021, 0.074, 0.194, 0.284, 0.426]
      Republicans: [0.260, 0.260, 0.275, 0.128, 0.077]
      under 40: [0.104, 0.153, 0.258, 0.191, 0.294]
      60 or over: [0.136, 0.153, 0.217, 0.232, 0.262]
      no degree: [0.135, 0.179, 0.264, 0.196, 0.225]
      a degree: [0.106, 0.143, 0.216, 0.230, 0.306]
  - name: vaccines_autism
    title: Vaccines and autism
    shares:
      everyone: [0.111, 0.889]
      Democrats: [0.092, 0.908]
      Republicans: [0.113, 0.887]
      under 40: [0.132, 0.868]
      60 or over: [0.078, 0.922]
      no degree: [0.144, 0.856]
      a degree: [0.050, 0.950]

# How many people chose each amount from $0 to $100.
amounts:
  - name: dictator_give
    title: Dictator's gift
    arm: dictator
    action: give
    counts: [
      3458, 575, 89, 50, 33, 158, 34, 29, 32, 32, 460, 43, 75, 32, 15, 158, 20, 19, 24, 33, 506, 40, 27, 40, 60,
      582, 44, 32, 51, 39, 502, 129, 28, 66, 69, 252, 77, 79, 75, 71, 819, 57, 56, 57, 69, 279, 64, 68, 139, 419,
      2572, 80, 19, 10, 14, 26, 8, 3, 4, 7, 61, 5, 3, 4, 4, 4, 6, 3, 2, 36, 26, 6, 3, 0, 3,
      24, 4, 2, 2, 1, 19, 4, 1, 3, 3, 7, 2, 3, 3, 2, 26, 1, 2, 3, 1, 5, 1, 1, 6, 32,
      0]
  - name: ultimatum_offer
    title: Ultimatum offer
    arm: ultimatum
    action: offer
    counts: [
      83, 216, 11, 6, 7, 29, 1, 6, 3, 1, 93, 10, 5, 1, 1, 44, 7, 5, 7, 6, 165, 22, 11, 4, 5,
      140, 12, 8, 9, 10, 321, 40, 16, 43, 25, 207, 26, 24, 26, 23, 651, 61, 51, 36, 31, 320, 32, 34, 57, 176,
      1699, 132, 33, 15, 15, 98, 18, 14, 9, 16, 217, 11, 7, 5, 7, 49, 11, 10, 5, 26, 85, 4, 5, 1, 0,
      33, 3, 7, 1, 4, 35, 2, 2, 1, 1, 6, 0, 0, 4, 2, 26, 2, 0, 1, 1, 9, 0, 2, 7, 51,
      173]
  - name: ultimatum_min_accept
    title: Least offer accepted
    arm: ultimatum
    action: demand
    counts: [
      295, 532, 23, 14, 6, 71, 12, 8, 7, 11, 203, 12, 6, 4, 1, 74, 5, 7, 5, 10, 280, 11, 8, 9, 13,
      235, 4, 10, 10, 20, 450, 39, 20, 50, 19, 223, 38, 11, 36, 38, 750, 36, 42, 22, 29, 288, 39, 33, 45, 166,
      1231, 86, 13, 15, 5, 40, 16, 11, 7, 7, 54, 6, 5, 3, 2, 12, 12, 3, 2, 8, 22, 3, 2, 1, 1,
      8, 5, 0, 0, 0, 12, 1, 3, 3, 2, 2, 1, 0, 2, 2, 7, 1, 1, 1, 3, 1, 0, 1, 2, 18,
      70]

# Each value is a share of a range, or of a detail of the event.
means:
  - {name: trust_sent, title: Share sent in trust, arm: trust, action: send, range: 10, value: 0.502}
  - {name: trust_returned, title: Share returned in trust, arm: trust, action: return, of: received, value: 0.372}

# Each is named as its probe. A value is an effect on the mean or the first choice, against the attribute's first level,
# as a share of the range.
experiments:
  - name: conjoint
    part: conjoint
    title: Which immigrant to admit
    effects:
      - {label: Male, level: male, value: -0.03}
      - {label: High school, level: high school, value: 0.12}
      - {label: College degree, level: college degree, value: 0.18}
      - {label: Graduate degree, level: graduate degree, value: 0.18}
      - {label: Broken English, level: broken, value: -0.06}
      - {label: Could not speak English, level: tried but could not speak it, value: -0.13}
      - {label: Used an interpreter, level: used an interpreter, value: -0.16}
      - {label: Over five years in the job, level: over five years, value: 0.11}
      - {label: Has a contract, level: has a contract with an employer, value: 0.12}
      - {label: No plans to work, level: does not plan to look for work, value: -0.16}
      - {label: Stayed with family, level: six months with family, value: 0.08}
      - {label: Came without permission, level: once without permission, value: -0.11}
  - {name: framing, part: effects, title: Framing, effects: [{label: "Takes the sure thing, if told of lives saved", value: 0.5}]}
  - {name: anchoring, part: effects, title: Anchoring, range: 100, effects: [{label: "Guess, after 65 and not 10", value: 0.2}]}
  - {name: herding, part: effects, title: Herding, effects: [{label: "Complies, if told that most do", value: 0.09}]}
  - {name: sunk_cost, part: effects, title: Sunk cost, effects: [{label: "Goes on, if money is already spent", value: 0.69}]}
