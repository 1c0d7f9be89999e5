<class name="StackableState"></class>
