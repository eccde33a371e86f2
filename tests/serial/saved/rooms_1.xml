<?xml version="1.0" encoding="UTF-8"?>
<archive format="keel" version="1">
  <header>
    <types>
      <type name="Spot" kind="struct" flags="fragment">
        <fields>
          <x>float</x>
          <y>float</y>
        </fields>
      </type>
    </types>
    <sections>
      <section name="value" type="Spot">
        <value><x>1</x><y>2</y></value>
      </section>
    </sections>
  </header>
  <types>
    <type name="Room" kind="class" parent="KeelObject">
      <fields>
        <size>int32_t</size>
        <next>Room *</next>
        <other>Room *</other>
        <watched>KeelWeakObject</watched>
        <relic>Relic *</relic>
        <charm>Charm *</charm>
      </fields>
    </type>
    <type name="KeelObject" kind="class"/>
    <type name="Relic" kind="class" parent="KeelAsset"/>
    <type name="KeelAsset" kind="class" flags="abstract" parent="KeelObject"/>
    <type name="Charm" kind="class" flags="abstract" parent="KeelObject">
      <fields>
        <power>int32_t</power>
      </fields>
    </type>
    <type name="Asleep" kind="struct" flags="tag"/>
    <type name="Bundle" kind="class" parent="Charm">
      <fields>
        <charms>KEEL_ARRAY(Charm *)</charms>
      </fields>
    </type>
    <type name="Spark" kind="class" parent="Charm">
      <fields>
        <heat>float</heat>
      </fields>
    </type>
  </types>
  <sections>
    <section name="owners" type="KeelEntity">
      <values>
        <item>1:1</item>
        <item/>
        <item>3:2</item>
      </values>
    </section>
    <section name="manager" type="Room">
      <value>
        <size>50</size>
        <next>#1</next>
        <other>#1</other>
        <watched/>
        <relic/>
        <charm>#2</charm>
      </value>
    </section>
    <section name="rooms" type="Room *">
      <values>
        <item>@manager</item>
        <item>#1</item>
      </values>
    </section>
    <section name="asleep" type="Asleep">
      <values/>
    </section>
  </sections>
  <objects>
    <object id="1" type="Room">
      <outer>@manager</outer>
      <name>Cellar</name>
      <value>
        <size>4</size>
        <next>@manager</next>
        <other/>
        <watched>#3</watched>
        <relic/>
        <charm>#2</charm>
      </value>
    </object>
    <object id="2" type="Bundle">
      <outer>@manager</outer>
      <value>
        <power>3</power>
        <charms>
          <item/>
          <item>#4</item>
        </charms>
      </value>
    </object>
    <object id="3" type="Spark">
      <outer>#4</outer>
      <value><power>3</power><heat>2.5</heat></value>
    </object>
    <object id="4" type="Bundle">
      <outer>#2</outer>
      <value>
        <power>3</power>
        <charms>
          <item>#3</item>
        </charms>
      </value>
    </object>
  </objects>
</archive>