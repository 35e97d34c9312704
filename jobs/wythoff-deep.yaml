# Every named game in both plays, checked against its formula on squares of side 10,000,000.
# 280,000 configurations and a day or two of one core: a job for `gamecensus submit`.
kind: wythoff
game: [st, modular, odd-arbitrary-nim, odd-odd-nim, odd-even-nim]
play: [normal, misere]
s: 1..100
t: 1..100
k: 1..10
size: 1e7
