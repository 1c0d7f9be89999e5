<class name="PubSubBroadcast"></class>
