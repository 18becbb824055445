<!-- A mod for `classic` that leans on the engine's odd corners, and is abandoned near its end. -->
<freecol-specification id="quirks">
  <modifiers>
    <modifier id="model.modifier.fortified" index="20" type="additive" value="1"/>
  </modifiers>
  <resource-types>
    <resource-type id="model.resource.lumber" preserve="false">
      <modifier id="model.goods.lumber" index="35" type="additive" value="0.3"/>
      <modifier id="model.goods.lumber" index="0x0A" type="multiplicative" value="1.3f"/>
    </resource-type>
    <resource-type id="model.resource.oasis" preserve="true">
      <modifier id="model.goods.grain" type="additive" value="lots"/>
    </resource-type>
  </resource-types>
  <tile-types>
    <tile-type id="model.tile.tundra" basic-move-cost="010" basic-work-turns="5">
      <modifier id="model.modifier.defence" type="percentage" value="33"/>
      <modifier id="model.modifier.defence" index="60" type="percentage" value="150"/>
      <production unattended="true" production-level="high">
        <output goods-type="model.goods.furs" value="7"/>
      </production>
      <production><output goods-type="model.goods.furs" value="3"/></production>
    </tile-type>
    <tile-type id="model.tile.marsh" preserve="true" basic-move-cost="1">
      <modifier id="model.modifier.defence" index="40" type="multiplicative" value="0.5"/>
    </tile-type>
  </tile-types>
  <tile-improvement-types>
    <tile-improvement-type id="model.improvement.road" add-work-turns="1" magnitude="3"
                           movement-cost="4" required-role="model.role.pioneer">
      <scope method-name="isWater" method-value="false"/>
      <modifier id="model.goods.lumber" index="50" type="additive" value="0.7"/>
      <modifier id="model.goods.ore" index="32" type="percentage" value="11"/>
    </tile-improvement-type>
  </tile-improvement-types>
  <unit-types>
    <unit-type id="model.unit.woodwright" extends="model.unit.expertLumberJack">
      <modifier id="model.goods.lumber" index="31" type="multiplicative" value="1.1"/>
      <modifier id="model.goods.lumber" index="35" type="additive" value="12582912"/>
      <modifier id="model.goods.lumber" index="36" type="additive" value="-12582912"/>
    </unit-type>
    <unit-type id="model.unit.hardyPioneer" preserve="true">
      <ability id="model.ability.expertPioneer" value="false"/>
    </unit-type>
  </unit-types>
  <building-types>
    <building-type id="model.building.townHall" preserve="true">
      <modifier id="model.modifier.defence" type="percentage" value="10"/>
    </building-type>
    <building-type id="model.building.fort" preserve="true">
      <modifier id="model.modifier.defence" delete="true"/>
      <modifier id="model.modifier.defence" type="percentage" value="120"/>
    </building-type>
  </building-types>
  <options>
    <optionGroup id="model.difficulty.easy">
      <integerOption id="model.option.veryBadGovernmentLimit" value="20"/>
    </optionGroup>
  </options>
  <founding-fathers>
    <founding-father id="model.foundingFather.henryHudson" preserve="true">
      <modifier id="model.goods.cotton" index="45" type="percentage" value="30"/>
      <note/>
      <modifier id="model.goods.sugar" index="45" type="percentage" value="30"/>
    </founding-father>
  </founding-fathers>
</freecol-specification>
