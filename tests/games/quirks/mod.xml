<mod id="quirks"/>
