under: worlds.city
study:
  start: 2026-01-05 05:00
  steps: 20
  step_length: 1h
  population: {builtin: us-adults, size: 30}
  topics:
    dam: {statement: The dam is unsafe, initial: "agent % 2 == 0 ? 0.7 : -0.7"}
    tax: {statement: Taxes should rise, initial: 0.2}
  worlds: {city: {}}
cases:
  - each: [map=../../world/city/town/testdata/village.osm, places=testdata/places.csv, bus_every=1h, represents=60, residents.employed=0, residents.student=1, residents.car=0,
      residents.bicycle=1, residents.income=5, residents.savings=0, needs.hunger=0.9, needs.energy=0.5, needs.safety=0.5, needs.social=0.5, needs.esteem=0.5, needs.growth=0.5,
      prices.fare=30, prices.fuel_km=5, prices.parking=50, prices.taxi=0, prices.taxi_km=0, ride_sharing=true, weather=storm, observed=testdata/trips.csv]
  - given: [/population.size=200, /steps=5, talk=0, residents.employed=1, residents.bicycle=0, residents.savings=0, prices.fare=0,
      prices.fuel_km=0, prices.parking=0, "/mind.routes={days: {kind: city.plan, model: rules}}"] # for a rush hour
    each: [lifts=false, bus_seats=1]
  - {given: [ride_sharing=true], each: [prices.shared_km=0, rules.reluctance.shared=-100]}
  - each: [rules.reluctance.walk=-100, rules.reluctance.bike=-100, rules.reluctance.car=100, rules.reluctance.bus=-100, rules.reluctance.taxi=-100]
  - {given: [/population.size=200, residents.bicycle=0], each: [rules.reluctance.lift=100]}
  - {given: ["counters={main: High Street}", "/mind.routes={days: {kind: city, model: rules}}"], each: [counters.main.road=Town Bridge]}
  - given: ["/worlds.economy={}"]
    each: [economy.jobs=false, economy.spending=false, economy.cars=false]
  - given: ["/worlds.economy={households: {wealth: 300}}", "/worlds.epidemic={initial: 15, publish: true}", /steps=48]
    each: [economy.rent=false]
  - {do: {step: 0, do: close_road, with: {road: Town Bridge}}, each: [with.road=North Bridge, with.cars_only=true]}
  - after: [{step: 0, do: close_road, with: {road: Town Bridge}}]
    do: {step: 1, do: open_road, with: {road: Town Bridge}}
    each: [with.road=North Bridge, with.cars_only=true]
  - {do: {step: 0, do: close_places, with: {category: work}}, each: [with.category=shop]}
  - after: [{step: 0, do: close_places, with: {category: work}}]
    do: {step: 1, do: open_places, with: {category: work}}
    each: [with.category=shop]
  - {do: {step: 0, do: toll, with: {road: High Street, price: 50}}, each: [with.road=North Road, with.price=0.5]}
  - do: {step: 0, do: charge_area, with: {at: Market Square, radius: 700, price: 20}}
    each: [with.at=Harbour, with.radius=300, with.price=0.5, with.from=12h, with.until=12h]
  - given: [residents.car=0, residents.bicycle=0]
    after: [{step: 1, do: remove_line, with: {line: "1"}}] # which goes by the name
    do: {step: 0, do: add_line, with: {line: X1, stops: [General Hospital, Market Square, Post Office, Harbour], every: 2m}}
    each: ['with.line="1"', "with.stops=[West Shelter, East Shelter]", with.every=2h]
  - given: [residents.car=0, residents.bicycle=0]
    do: {step: 0, do: remove_line, with: {line: "1"}}
    each: [with.line=2]
