extends Node
## A listener that notes what it hears, in a list that several may share.

var heard: Array
var tag: Variant
## Runs inside each call of `hear`.
var then := Callable()


func _init(shared := [], own_tag: Variant = null):
	heard = shared
	tag = own_tag


func hear(value):
	heard.append(value if tag == null else tag)
	if then.is_valid():
		then.call()
	return tag


func hear_two(one, other):
	heard.append([one, other])


func event_published(event_key, payload):
	heard.append([event_key, payload] if tag == null else tag)


func instant_event_published(event_key, payload):
	return [tag, event_key, payload]


func receive(bc):
	hear(bc.title)
