# The game odd-arbitrary-nim in both plays, checked against its formula: see docs/wythoff.md.
kind: wythoff
game: odd-arbitrary-nim
play: [normal, misere]
s: 1..20
t: 1..20
size: 10000
