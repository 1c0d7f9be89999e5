<class name="PubSubBus"></class>
