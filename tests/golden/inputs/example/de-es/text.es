antes de cada partido maria manda ánimos a su hijo .
la lámpara que puse en la cocina está rota .
por desgracia la jefa ha perdido las llaves nuevas .
desde el lunes le doy vueltas a este problema .
mi hermano pronunció un discurso en la fiesta .
después del concierto tomamos un taxi .
anna escribe un discurso para su jefe .
el contrato se cambió y entró en vigor en invierno .
¿ puedes poner el pan en la mesa pequeña ?
sin músicos no hay concierto .
creo que el plan empieza a aplicarse mañana .
los invitados que solo beben agua están sentados junto a la ventana .
deberías escribir una carta corta al ministro .
no debéis pisar las flores .
entonces maria era joven y vivía en la ciudad .
la empresa proporciona un ordenador a cada compañero .
¿ por qué trabajas en el jardín en invierno ?
la empresa ha aparcado el proyecto .
¿ por qué te agobias por el futuro ?
en el hielo paul se ha lesionado la pierna .
este libro se lee en muchas escuelas .
ayer perdí una llave pequeña en la estación .
el médico examina el pulgar de mi hija .
para el botón necesito un hilo azul .
¿ has leído el libro nuevo en las vacaciones ?
la pelota fue lanzada por un niño .
la madre pone al bebé en la cama .
en el hotel las toallas se lavan cada día .
la escuela determina el resto de la vida .
por la lluvia hemos tomado un tren que era muy viejo .
nuestros vecinos compran un coche nuevo este año .
maria fue al mercado y se encontró con dos buenos amigos .
después de la pausa el profesor cierra la puerta verde .
esta carta fue escrita por un niño .
la mujer que lava las toallas de los invitados viene el viernes .
esta película puede ser difícil de seguir .
paul agarró rápidamente la toalla .
la niña que espera el autobús es mi hija .
la niña se sostiene sobre una pierna .
cuando todos hablan , me despisto rápidamente .
el bebé ya puede agarrar una cuchara .
las familias que viven en ciudades grandes no necesitan coche .
el profesor explica una expresión difícil .
vamos al parque y lanzamos pelotas .
esta decisión fue un gran error .
después de una despedida corta paul fue a casa .
para este deporte se necesitan brazos y piernas fuertes .
en verano queremos montar un concierto .
nos devanamos los sesos mucho tiempo buscando la respuesta .
espero que los estudiantes saquen adelante un curso .
toda la familia apoyaba a mi hermana .
en invierno cae mucha nieve aquí .
tu respuesta enfureció al jefe .
desde el partido mi pulgar está azul .
sin coche debemos esperar el último autobús .
mi abuelo tiene un corazón débil .
paul pulsó dos botones pequeños y esperó un minuto .
el vecino nos trae a menudo manzanas .
el ministro entiende la crítica de los padres .
para este trabajo se necesita fuerza y paciencia .
el hombre que trabaja en el jardín del hotel es mi hermano .
las reglas deberían entrar en vigor en verano .
en invierno nuestro servicio se utiliza a menudo .
ese es un error que desconcierta a todos .
muchos clientes han criticado los precios .
para el viaje tenemos un coche a nuestra disposición .
paul llegó demasiado tarde y enfadó a los compañeros .
es bueno que el periódico estudie los precios con detalle .
no quiero romper los vasos caros .
antes de la reunión la jefa abre las ventanas grandes .
la mujer que abrió la ventana de la habitación era muy mayor .
en su despedida la profesora recibió muchas flores .
puedes poner las botellas en la cocina pequeña .
el profesor quiere que preguntemos más .
en verano ponemos las sillas en el jardín .
por la tarde mi hermana lee un libro que es muy viejo .
el discurso del ministro fue demasiado largo .
hoy mi hijo quiere encontrarse con sus nuevos amigos .
no hay respuesta a esta pregunta .
muchas familias recurren a esta ayuda .
mi abuela lee el periódico con una lupa .
los padres han organizado una gran fiesta .
temo que el trabajo lleve dos semanas .
la música puede expresar una gran alegría .
en nuestra familia mi madre toma las decisiones .
hoy hay mucho hielo en la calle .
en el parque he pisado una piedra .
el deporte es bueno para el corazón .
el dinero que has puesto en la mesa es para maria .
el cliente que escribió la carta larga es muy amable .
el médico dice que mi corazón está sano .
los compañeros que toman trenes rápidos ahorran tiempo .
en invierno los vecinos nos ayudaron .
en el examen solo se plantearon tres preguntas .
sin lupa no se ve el error .
los huéspedes que pierden su llave deben pagar diez euros .
la expresión de su cara era amable .
con este proyecto la empresa pierde mucho dinero .
la nueva ley entra en vigor el lunes .
el informe recibió duras críticas .
el viernes mi hermano compró un coche rojo .
después de la película los niños hicieron muchas preguntas .
mañana la jefa debe tomar el primer tren .
el médico dice que mi abuelo bebe muy poca agua .
los desvíos nuevos eran muy caros .
la palmera de la oficina necesita más luz .
el chico que lanzó la pelota roja es mi hijo .
paul pisó despacio el hielo fino .
¿ por qué tu padre nunca toma el tren ?
paul se quedó en la oficina y reflexionó sobre el informe .
¿ puedes echar una mano a la nueva compañera ?
la escuela aceptó mi solicitud enseguida .
la empresa que fundó maria es muy moderna .
el ministro que tomó esta decisión era muy joven .
hemos practicado la canción una hora .
mi hermana vino enseguida y arrimó el hombro .
todos esperan que el jefe no dé un discurso .
por desgracia nuestro viaje se canceló .
por desgracia no he entendido tu pregunta .
los invitados estaban bajo la lluvia y esperaban el autobús del hotel .
el cuchillo que cayó al suelo está sucio .
ese es un cuadro que transmite su miedo .
es bonito que los compañeros estén de mi parte .
maria dice que sus padres compran un coche pequeño .
por favor , levante ahora los brazos .
el niño que ha roto el vaso de su madre está triste .
el compañero que cerró la puerta de la oficina no tenía llave .
paul compró café y lo trajo a la oficina de la jefa .
paul dice que mañana presentará una nueva solicitud .
durante la reunión un cuadro cayó al suelo de la oficina .
mi madre quiere que lave mi toalla .
hemos puesto la mesa nueva en la cocina .
para la fiesta necesitamos más hielo .
maria vino el lunes e inspeccionó el piso .
nuestra profesora anima a todos los niños a visitar este museo .
muchos estudiantes quieren vivir en una ciudad grande .
la empresa ha aceptado la reclamación del cliente .
maria tomó la caja y la puso en la cocina .
el bebé duerme en mis brazos .
la primera pregunta era muy sencilla .
después del partido los niños beben agua fría .
los estudiantes también pueden aprovechar la oferta .
anna pone la palmera pequeña al lado de la ventana .
sin dinero debemos aplazar el plan .
los estudiantes tienen poco dinero a su disposición .
la lupa está al lado del teléfono .
la aguja y el hilo están en la caja .
dos hombres reparan hoy el desvío viejo .
la reunión que se anuló ayer era muy importante .
la pelota golpeó al chico en la cabeza .
la mujer sujeta un vaso en la mano .
el gato levanta despacio la cabeza .
tu crítica me ha ayudado mucho .
hemos trabajado tres horas en un jardín grande .
el gobierno respalda a las empresas pequeñas .
en invierno hay a menudo hielo en los desvíos .
paul encendió la luz y escribió dos cartas cortas .
después del viaje mis piernas estaban cansadas .
anna dice que paul ha roto dos vasos .
temo que la lámpara caiga al suelo nuevo .
en la casa no debéis lanzar las pelotas grandes .
es importante que la ciudad asista a las familias jóvenes .
maria nos ayudó y puso su piso a disposición .
el gobierno paraliza la nueva ley .
con estas flores expresamos nuestro agradecimiento .
nos quedamos en casa y esperamos que os vaya bien .
en la pausa se abren las ventanas .
¿ por qué esperas el autobús aquí ?
por desgracia la solicitud se presentó demasiado tarde .
en el curso los estudiantes practican palabras nuevas .
después de la reunión el contrato quedó en suspenso .
en la foto solo se ve mi cabeza .
ponemos las manzanas en una bolsa .
el dinero lo aporta el gobierno .
desde el verano mi hija vive en una ciudad bonita .
en el restaurante se rompieron ayer tres vasos .
mañana maria quiere trabajar en el jardín con los niños .
en las conversaciones largas mi abuelo divaga a menudo .
el profesor da una lupa a cada niño .
nuestros vecinos tienen una palmera en el jardín .
mi hermana tiene las piernas muy largas .
he puesto la lupa en la caja .
en el autobús el niño siempre pulsa el botón rojo .
el lunes mi padre lava las toallas blancas .
para esta foto pequeña necesito una lupa .
temo que nos quedemos sin vacaciones .
paul escribe en el teléfono solo con el pulgar .
mi madre ha presentado una solicitud en el banco .
paul se levantó e hizo una pregunta al ministro .
creo que el profesor ha olvidado lo que decía .
ahorramos dos años y luego compramos el coche del vecino .
el tren espera porque un desvío está roto .
el informe que examinamos tenía muchos errores .
cada proyecto es evaluado por el banco .
con este dinero queremos sostener el museo .
el hotel que tanto elogiaste era muy caro .
el periódico escribe que el ministro renuncia .
mañana la jefa leerá tu solicitud .
el amigo que me sacó del apuro entonces es hoy médico .
antes del concierto se cierran las puertas grandes .
en el trabajo maria se ha lesionado el pulgar .
la niña lanza la pelota de su hermano por encima del muro .
el chico ha agarrado mi mano .
los niños que leen muchos libros aprenden rápidamente .
por favor , pulse ahora la tecla verde .
cada año muchas escuelas presentan una solicitud .
el perro ha bebido agua sucia hoy .
para el café debe pulsar este botón .
¿ puedes traerme un vaso , por favor ?
para el examen los estudiantes deben leer tres libros largos .
en nuestra empresa todos pueden hacer críticas .
después de las vacaciones debemos lavar todas las toallas .
los niños se han despedido de su profesora .
el periódico critica a menudo al gobierno .
mis brazos están rojos por el sol .
anna jugó en el parque y perdió la llave de su madre .
veo que los vecinos trabajan hoy en sus pequeños jardines .
después del deporte necesito una toalla grande .
el compañero puso una botella en el suelo .
el gato juega con un hilo largo .
mañana debo dar un discurso ante los estudiantes .
en verano deberías beber más agua .
en la reunión se expresaron muchos deseos .
por desgracia mi lupa nueva ya está rota .
en la estación nos despedimos de nuestros padres .
la compañera que ayer se quedó en blanco estaba muy cansada .
paul apagó la luz y abrió una ventana pequeña .
el médico aconsejó a mi padre una pausa larga .
durante el discurso el ministro se hizo un lío .
¿ puedo hacerle una pregunta corta ?
el niño siempre pisa mis zapatos .
sin tu ayuda yo habría desistido .
esa fue la reunión que hizo posible nuestro éxito .
antes del examen se ponen todos los teléfonos en una mesa grande .
después del discurso hubo café y pastel .
aquí el invierno es demasiado frío para las palmeras .
muchos estudiantes abandonan antes del examen .
maria agarró su bolsa y fue a la estación .
un hilo blanco cuelga de tu camisa .
después de la crítica se cambió el programa .
paul encontró a dos músicos y creó un programa .
el viaje que pospusimos era demasiado caro .
anna busca un hilo verde para su bolsa .
las vacaciones me han dado nueva fuerza .
temo que paul haya perdido la llave que necesito .
aprendí esta expresión en la escuela .
mi madre corta el hilo con un cuchillo .
es bueno que el hotel proporcione bicicletas .
la música alta saca de quicio a mi padre .
desde ayer no tenemos agua caliente .
en invierno anna enfermó y dejó de lado su trabajo .
ayer entró en vigor nuestro contrato .
¿ te encontraste con los amigos de tu hermana en berlín ?
entiendo que los precios indignen a los clientes .
¿ quién ha abierto la ventana de la cocina ?
el hombre que pulsó un botón azul necesitaba ayuda .
mi abuela escribe una carta cada semana .
el proyecto ha requerido mucho tiempo .
puedes poner tu chaqueta en la silla .
ponemos la lámpara al lado de la cama .
un pequeño error puede irritar a anna .
a menudo me desespera con sus preguntas .
el jefe estaba enfermo , y todo el plan se fue al traste .
la niña toma una manzana de la caja .
¿ quiere el agua con hielo o sin hielo ?
para la fiesta la escuela ha cedido una habitación .
anna estaba cansada y se dio por vencida después de una hora .
en el mercado paul ha encontrado una lupa vieja .
los padres han manifestado sus preocupaciones .
los clientes que aprovechan esta oferta ahorran dinero .
el nuevo plan abre paso a una ciudad moderna .
veo que pulsas el botón verde .
quiero recomendarte esta película .
paul vio a tantos invitados y se bloqueó enseguida .
por los costes el proyecto fracasó .
ayer revisamos el contrato a fondo .
en su solicitud hay dos errores .
mañana debéis cruzar los dedos por nosotros .
anna leyó el informe y enseguida tomó una decisión .
espero que el banco decida pronto .
los compañeros no entienden la decisión de la jefa .
mañana la jefa se encuentra con un cliente importante .
el gato ha roto un vaso bonito hoy .
el profesor espera que leamos el libro de su hermana .
el agua del lago está muy fría .
paul ordenó y lavó la toalla sucia .
el gobierno ha sentado las bases de un futuro mejor .
en el trabajo siempre bebo agua caliente .
este sombrero es demasiado pequeño para mi cabeza .
hace tanto calor que abrimos las ventanas .
en otoño las manzanas caen al suelo .
mi madre quiere que ponga los cuchillos en las mesas nuevas .
delante del hotel hay una gran palmera .
en verano las flores necesitan mucha agua .
los niños lanzan piedras al lago .
una habitación grande está a su disposición .
he cerrado la puerta con la llave .
paul fue a la estación y tomó el último tren .
paul dice que el banco interrumpe las conversaciones .
creo que paul ha puesto la bolsa en la cocina de los vecinos .
la mujer que planteó esta pregunta es mi hermana .
creo que el médico vive en la ciudad de sus padres .
paul dice que se encuentra con un amigo en el parque .
no tienes que preocuparte por los costes .
después del trabajo me encuentro a menudo con un amigo que es médico .
los clientes que compran coches caros reciben flores .
ahora la empresa debe preparar el terreno para nuevos proyectos .
al sol el hielo se derrite rápidamente .
maria siguió amable , pero criticó el programa .
mi abuelo debe tomar una pastilla cada día .
¿ puedes abrir la ventana pequeña , por favor ?
el tren pasa despacio por el desvío .
ayer perdimos un partido importante .
en el museo anna se encontró con un viejo amigo .
he puesto tus gafas en la mesa del profesor .
el chico ha caído de la bicicleta .
el niño agarra la pelota .
delante de la escuela muchos niños esperan los autobuses azules .
un cliente ha hecho hoy una pregunta difícil .
queremos definir la estrategia hoy y empezar el trabajo mañana .
pronto debemos decir adiós a la casa vieja .
¿ puede traer el contrato a nuestra oficina nueva mañana ?
la jefa tomó ayer una decisión importante .
debemos tomar una decisión antes del viernes .
tu toalla cuelga detrás de la puerta .
cada semana se comprueban los desvíos .
demasiado café es malo para tu corazón .
los niños no deben jugar en el hielo .
en verano mi padre trabaja a menudo en el jardín de la escuela .
antes de la reunión deberías repasar bien el plan .
maria estaba cansada y rompió un vaso que era muy caro .
antes del concierto los músicos deben practicar mucho .
la caja no debe caer sobre un suelo duro .
es importante que siempre cierres la puerta .
el jefe lleva un periódico bajo el brazo .
ese es el restaurante donde nos encontramos con nuestros amigos .
la ley que sublevó a muchos profesores es ahora historia .
el compañero que se marchó en verano es hoy profesor .
es bonito que traigas flores a la oficina .
mañana el médico examinará mi pierna .
mi hijo ha roto un plato .
te deseo suerte en el examen .
anna volvió y cerró rápidamente una puerta que todavía estaba abierta .
anna escribe que todavía espera el autobús .
por el gato debemos cerrar la puerta .
esta decisión se adoptó sin los padres .
en el autobús hay poco espacio para las piernas .
el médico volvió y puso una foto en la mesa .
cada día mi padre pone el periódico en la mesa .
la regla que entra en vigor hoy es muy sencilla .
espero que anna tome el tren correcto .
mañana la jefa quiere analizar los costes .
después del partido su corazón latía muy rápidamente .
no debes perder esta llave .
ayer trajeron los ordenadores nuevos a una oficina pequeña .
cada viernes maria trae un pastel a la oficina .
la niña pinta un corazón rojo .
para el curso debe presentar una solicitud .
sé que anna escribe a menudo cartas largas .
los libros que ofrece el museo son viejos .
nuestro perro tiene una cabeza grande .
el hombre que trae las cartas a las oficinas grandes está enfermo .
el banco comprueba cada reclamación con mucho cuidado .
el jefe ha traído su perro a la oficina .
cuando llueve , mi padre agarra su sombrero .
me quedé en casa y leí un buen libro .
cada año la escuela celebra un mercado .
ayer escribí una carta al banco .
este hilo es demasiado fino para la chaqueta .
¿ puede poner un coche a nuestra disposición ?
después de tres años el jefe dimitió .
el bebé tiene el pulgar en la boca .
hemos vivido diez años en esta ciudad .
anna pone las flores en su cocina nueva .
mi hija practica el piano cada día .
los estudiantes que hagan hoy una solicitud recibirán pronto una respuesta .
en cada fiesta mi hermano rompe un vaso .
el hombre que dio el discurso ayer es nuestro vecino .
la mujer lleva una caja en la cabeza .
el compañero que se despidió el viernes era muy amable .
maria hizo una pausa y bebió el agua fría del lago .
los invitados se despiden y van al hotel .
mis padres viven en una ciudad pequeña .
sin contrato su reclamación es muy débil .
el perro quiere que lance la pelota .
anna dio las gracias a los invitados y pronunció un discurso bonito .
lavé la toalla azul ayer .
mi abuelo tiene poca fuerza en las piernas .
paul ha puesto su bicicleta detrás de la casa .
después de la fiesta se pusieron las sillas en una cocina vieja .
antes del concierto se pronunciaron dos discursos largos .
mi hermano no puede mover el brazo .
el coche fue comprado por la empresa .
creo que la jefa nos ha llevado por buen camino .
he esperado una hora un autobús que nunca llegó .
el pulgar es un dedo corto y fuerte .
sé que anna te habló maravillas de este curso .
a los invitados se les sugirió un restaurante pequeño .
la policía investiga ahora la empresa .
anna se levantó temprano y trabajó en el jardín .
no debes rendirte ahora .
en el pastel hay un corazón de chocolate .
es triste que maria se despida hoy .
anna puso la carta bajo el libro .
el jefe sabe que los compañeros lo critican .
por desgracia he pulsado el botón equivocado .
en las vacaciones nos sentábamos a menudo bajo una palmera .
con este contrato marcamos el rumbo del próximo año .
maria sujeta la lupa sobre el cuadro .
el chico sujetaba el hilo con dos dedos .
el hielo del lago todavía es fino .
¿ quién ha lanzado una pelota sucia contra la ventana ?
mi hijo pierde a menudo sus llaves .
ayer paul llamó y me rogó que tuviera más paciencia .
mi teléfono cayó al suelo ayer .
los vecinos que nos animaron vienen a la fiesta .
por la tarde el ministro da un discurso corto .
desde el viernes esperamos una decisión .
sin dinero no puedo comprar un coche .
en la habitación solo hay una toalla .
el lunes tomo el tren a berlín .
cuando se pulsa el botón , viene el médico .
¿ puedes sujetar mi bolsa , por favor ?
la bolsa estaba abierta , y el dinero cayó al suelo sucio .
el proyecto se lanzó en tres semanas .
es importante que expreses tu opinión .
la fiesta no debe suspenderse este año .
he sujetado la lámpara para mi padre .
la despedida en la estación fue muy triste .
delante de la estación hay muchos desvíos .
sé que la jefa cavila sobre el plan .
paul escribe a un viejo amigo .
he meditado mucho sobre los precios .
paul cierra la ventana pequeña .
la ciudad ha allanado el camino para un museo nuevo .
paul va hoy a la ciudad .
la carta refleja su alegría .
paul ha encontrado dos llaves viejas .
paul trabaja para una empresa grande .
la pelota ha roto una ventana grande .
necesitamos una llave que abra esta puerta .
anna bebe té verde .
mis padres compran una cocina nueva .
anna me deseaba lo mejor .
anna ha roto una botella verde .
anna escribe sobre ciudades antiguas .
maria escribe un informe corto .
el banco pierde clientes importantes .
los padres ponen reparos a la escuela .
maria lee en el jardín de sus padres .
maria va a la oficina nueva .
en el examen anna se trabó .
el profesor mira con atención cada respuesta .
maria trabaja en una mesa grande .
el médico nos receta más deporte .
pongo la llave en una caja .
la escuela compra ventanas nuevas .
compramos agua fría .
paul se dirigió a los invitados .
no me gustan las despedidas largas .
maria ha encontrado la carta de su padre .
el músico ha escrito canciones bonitas .
maria trae una toalla pequeña .
mi abuelo pierde poco a poco su fuerza .
los invitados esperan un taxi .
paul lee el largo discurso del jefe .
el ministro censuró el plan .
anna ha puesto en marcha una escuela .
maria compra tres botones azules .
paul lava su coche nuevo .
el coche viejo pierde agua .
paul trae agua caliente .
los precios nuevos rigen desde mañana .
hemos dejado atrás berlín .
anna trabaja en una oficina grande .
un libro ha caído de la mesa .
la ciudad compra trenes nuevos .
paul lanza su chaqueta sobre la cama .
el vecino trae las llaves nuevas .
paul ha perdido el libro del profesor .
el gato duerme en el jardín pequeño .
la jefa ha leído el contrato nuevo .
paul pone los libros en el coche .
la carta exasperó a maria .
los invitados beben de botellas pequeñas .
maria cierra el libro grande .
paul busca el botón de su chaqueta .
paul vive con un buen amigo .
paul pone la caja en el suelo sucio .
paul trae dos cartas cortas .
mi padre repara una ventana vieja .
el chico pulsa una tecla blanca .
paul compra una bicicleta azul .
anna lee las preguntas de los niños .
la jefa trabaja en el tren .
el niño lanza una manzana verde .
maria ha perdido su teléfono nuevo .
anna pone una lámpara en la mesa nueva .
paul va a la cocina grande .
visitamos una ciudad bonita .
los hombres lavan el autobús de la escuela .
la policía interrogó al vecino .
la piedra golpeó la ventana del vecino .
anna abre una puerta roja .
nos encontramos a menudo con nuestros vecinos .
maria toma la llave grande .
el bebé juega en el suelo de la cocina .
visitamos los viejos jardines de la ciudad .
el chico lanza un libro al suelo .
maria lava los platos blancos .
maria abre el coche rojo .
buscamos una llave pequeña .
maria lava la chaqueta de su hijo .
el niño bebe de un vaso azul .
los padres apoyan a su hijo .
hemos comprado libros viejos .
anna compra un libro caro .
los niños juegan en un jardín bonito .
maria ha perdido una carta importante .
mi hermano repara coches viejos .
paul rompió dos platos caros .
ponemos los libros en una caja vieja .
compramos una puerta nueva .
los padres ponen pronto los cimientos del éxito .
el niño sujeta las llaves del padre .
maria aprieta la mano de su padre .
paul ha pedido vacaciones .
hemos lavado los coches sucios .
el banco acudió en auxilio de la empresa .
visito a un amigo que está enfermo .
paul abre una caja grande .
la escuela ha comprado pelotas nuevas .
la ciudad cierra dos escuelas viejas .
paul ha cerrado su bolsa .
paul ha perdido su toalla roja .
veo el autobús verde .
anna pulsa el timbre rojo .
la ley está vigente desde el otoño .
el niño ha roto las gafas del profesor .
busco un libro que no sea caro .
paul lava la pelota sucia .
maria pone la bolsa en el suelo .
paul se encontró con el hermano del médico .
la camisa necesita botones nuevos .
maria toma el primer autobús .
los estudiantes aprenden expresiones nuevas .
los niños duermen en el autobús .
la llave cayó de la bolsa .
anna busca la pelota de su hijo .
el cliente espera en la oficina de la jefa .
el chico pinta un tren largo .
anna ha comprado flores bonitas .
hemos vivido en una casa vieja .
paul lava los vasos sucios .
paul nos prestó su oficina .
anna espera a un buen amigo .
el viaje dura tres horas .
la empresa compra dos autobuses grandes .
los niños esperan en un coche azul .
mi hermano trabaja en la cocina de un hotel .
¿ has leído las cartas del cliente ?
anna dice adiós a sus amigos .
maria insistió en que leyera este libro .
paul trae la mesa al jardín .
la ciudad ha archivado el programa .
los invitados beben un vino caro .
maria se encuentra con los compañeros nuevos .
el banco ha auditado nuestros costes .
anna ha encontrado un botón pequeño .
la jefa ha abierto dos cartas importantes .
paul toma una cuchara grande .
esa fue una decisión difícil .
maria nunca claudica .
la niña ha perdido una pelota azul .
este ordenador me pone de los nervios .
el hotel compra toallas blancas .
los niños abren sus libros .
necesitamos un coche grande .
anna trae los libros nuevos .
los estudiantes viven en habitaciones pequeñas .
paul lanza el periódico sobre una mesa pequeña .
anna ha lavado las manzanas rojas .
paul lee un periódico viejo .
el padre compra una pelota roja .
el perro espera delante de una puerta blanca .
el gato ha bebido la leche .
ya no sé por dónde iba .
¿ quién ha abierto la puerta del coche ?
hemos comprado una mesa larga .
anna ha abierto dos botellas .
una manzana cayó sobre la mesa .
el perro trae la pelota vieja .
el banco ha perdido mi solicitud .
el perro espera en la cocina .
anna suele leer en el tren .
el músico vive en un hotel caro .
mi madre ha escrito dos libros .
esperamos la respuesta del banco .
anna trae los platos a la cocina .
la jefa habla hoy en público .
la jefa bebe café frío .
el chico lanza una piedra pequeña .
hemos esperado a los amigos de mi hermano .
anna trabaja con dos amigos .
he perdido un botón blanco .
maria espera al médico nuevo .
el bebé bebe leche caliente .
los vecinos preparan una fiesta .
hemos bebido un buen café .
los niños juegan en el agua fría .
maria trabaja en una escuela nueva .
mi hijo busca nuevos amigos .
el gato rompió una lámpara vieja .
el bebé sujeta una pelota pequeña .
el niño pinta una puerta azul .
anna se encuentra con sus padres en el jardín .
anna cierra la caja pequeña .
el gato duerme en el suelo frío .
todavía no nos hemos decidido .
maria ha perdido a un buen amigo .
el autobús trae a los invitados a la ciudad .
ojalá paul lo consiga .
la pelota cayó en el jardín del vecino .
el gato juega con una pelota verde .
los invitados esperan en el jardín .
paul ha esperado un tren rápido .
maria abre su bolsa roja .
anna ha visitado a sus viejos amigos .
paul pone una silla en la oficina .
paul ha dicho lo que piensa .
maria pone un vaso en la mesa .
el ministro lee un informe largo .
mañana el ministro resolverá el asunto .
el cliente explica su reclamación .
reparamos el suelo viejo .
anna toma un vaso pequeño .
anna pone las toallas en la cama grande .
el gato duerme al lado de una ventana grande .
paul abre la carta del banco .
el niño escribe palabras largas .
paul ha encontrado una puerta pequeña .
paul toma la carta que está en la mesa .
esperamos una carta .
la empresa solicita ayuda .
anna toma la toalla verde .
maria busca la puerta de la oficina .
los invitados han lanzado flores rojas .
esperamos el último tren .
los estudiantes leen las reglas nuevas .
la jefa acepta la dura crítica .
paul repara un autobús viejo .
la empresa cierra su antigua oficina .
mañana estoy a su disposición .
anna lee una carta larga .
por desgracia nuestro plan se queda en nada .
anna vive al lado de un parque bonito .
paul ha pulsado dos teclas .
los compañeros trabajan en oficinas pequeñas .
trabajamos en una cocina pequeña .
la ciudad facilita dos autobuses .
maria se valió de nuestra ayuda .
el profesor escribe un libro nuevo .
anna vive encima de la oficina .
paul ha reparado las puertas viejas .
compramos vasos grandes .
el profesor lo dejó después de un año .
el vecino repara mesas viejas .
paul lava una camisa blanca .
maria vive en una casa pequeña .
mi padre trabaja en una ciudad grande .
dejamos nuestros planes para más adelante .
mi hermano vive en berlín .
anna toma el coche de su madre .
hemos tomado un autobús rojo .
hemos cerrado las ventanas de la cocina .
el curso no llegó a celebrarse .
maria no para de pensar en el contrato .
anna le consulta algo al médico .
el bebé cierra la boca .
anna busca la llave del coche .
