# The game odd-odd-nim in both plays, checked against its formula: see docs/wythoff.md.
kind: wythoff
game: odd-odd-nim
play: [normal, misere]
s: 1..20
t: 1..20
size: 10000
