<class name="PushdownAutomata"></class>
