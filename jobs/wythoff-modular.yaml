# The game modular in both plays, checked against its formula: see docs/wythoff.md.
kind: wythoff
game: modular
play: [normal, misere]
s: 1..20
t: 1..20
k: 1..10
size: 10000
