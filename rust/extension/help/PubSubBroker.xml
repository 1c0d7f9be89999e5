<class name="PubSubBroker"></class>
