"""Words that turn up in any task, error or lesson. A small store cannot tell them apart."""

from analyzer.text.stems import stem

_PLAIN = """
able accept account action add allow amount answer appear apply area ask attempt available avoid
back bad base begin best better big bit body break bring call care case cause certain chance change
check choose clean clear close come common complete consider contain continue correct count cover
create current cut date day decide describe detail different direct early easy empty end enough
enter exact example exist expect explain extra fact fast feel find fine finish follow form free full
give go good great group guess half hand handle happen hard help high hold hour idea important
improve include increase instead keep kind know large late lead learn leave left let level limit
list little live long look lose lot low main manage match matter mean mind minute miss moment month
move name nice normal note number ok okay old open order part pass people person pick piece place
plan please point possible prefer present previous problem provide put question quick read ready
real reason receive recent remain remove replace report require rest result return review right run
say second see seem send set share short show side simple single size small sort start state stay
step stop suggest support sure take talk tell thank thing think time today top total try turn
understand update view wait want week whole word work write wrong year yes
"""
_PROGRAMMING = """
api app application argument array attribute bash bin bug build button class client code command
comment component config console const data debug def default define dev directory doc document
endpoint entry event execute feature field file fix folder format function implement import index
info input install int item js json key lib line load local log message method mode module object
option output package page parameter path print process program project py python repo repository
request response save screen script self server service setting site source src status str string
system target task test text tmp tool true false ts type ui url user usr util value var variable
version
"""
_FAILING = """
abort cannot denied err error exception exit fail failure fatal found invalid null refuse stack
trace traceback unable undefined unexpected unknown warn warning
"""
EVERYDAY = frozenset(map(stem, f"{_PLAIN} {_PROGRAMMING} {_FAILING}".split()))
