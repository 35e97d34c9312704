# Wythoff's game and its nearest relatives, each checked against its formula. Under a second.
kind: wythoff
game: st
play: [normal, misere]
s: 1..3
t: 1..3
size: 1000
keep: 100
