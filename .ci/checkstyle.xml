<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<!-- Layout belongs to the formatter. These rules are about names, structure and likely mistakes. -->
<module name="Checker">
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="TypeName"/>
    <module name="MethodName"/>
    <module name="MemberName"/>
    <module name="ParameterName"/>
    <module name="ConstantName"/>
    <module name="PackageName"/>
    <module name="OneTopLevelClass"/>
    <module name="NeedBraces"/>
    <module name="EmptyStatement"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="SimplifyBooleanReturn"/>
    <module name="MultipleVariableDeclarations"/>
    <module name="ModifierOrder"/>
    <module name="UpperEll"/>
    <module name="TodoComment">
      <property name="format" value="TODO|FIXME"/>
    </module>
    <module name="MissingJavadocType">
      <property name="id" value="apiJavadoc"/>
      <property name="scope" value="protected"/>
    </module>
    <module name="MissingJavadocMethod">
      <property name="id" value="apiJavadoc"/>
      <property name="scope" value="protected"/>
    </module>
    <module name="JavadocVariable">
      <property name="id" value="apiJavadoc"/>
      <property name="accessModifiers" value="public,protected"/>
    </module>
  </module>
  <!-- Only the packages that users program against need Javadoc throughout. -->
  <module name="SuppressionSingleFilter">
    <property name="id" value="apiJavadoc"/>
    <property name="files" value="^(?!.*/src/main/java/io/ubswitch/(status|testkit|endpoint(/(service|congestion|rpc|socket|channel|loadstore))?)/[^/]+$)"/>
  </module>
  <!-- A syndrome's description is its cause and remedy, which the manual's table is made from. -->
  <module name="SuppressionSingleFilter">
    <property name="checks" value="JavadocVariable"/>
    <property name="files" value="/status/Syndrome\.java$"/>
  </module>
</module>
