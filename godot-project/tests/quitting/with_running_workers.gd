extends Node
## Quits while four workers use the bus. They stop only as the scene is freed.

var _is_stopping := false
var _threads := []


func _ready():
	PubSub.subscribe("k", func(): pass)
	for worker in 4:
		_threads.append(Thread.new())
		_threads[-1].start(_work)
	for frame in 5:
		await get_tree().process_frame
	print("ok")
	get_tree().quit()


func _notification(what):
	if what == NOTIFICATION_PREDELETE:
		_is_stopping = true
		for thread in _threads:
			thread.wait_to_finish()


func _work():
	while not _is_stopping:
		var captured := RefCounted.new()
		PubSub.subscribe("other", func(): return captured)
		PubSub.publish("k", func(): return captured)
		PubSub.publish_async("k", captured)
		OS.delay_usec(50)
